// Choosing a file starts the search. A large photo is shrunk first, to spare a phone's connection.
const SIDE = 1600;
const form = document.querySelector(".by-file");

async function shrunk(file) {
  const picture = await createImageBitmap(file);
  const scale = SIDE / Math.max(picture.width, picture.height);
  if (scale >= 1) return file;
  const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new File([await canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 })], file.name);
}

form.elements.file.addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  form.ariaBusy = "true";
  const chosen = new DataTransfer();
  chosen.items.add(await shrunk(file).catch(() => file)); // The server reads more formats.
  target.files = chosen.files;
  form.submit();
});
addEventListener("pageshow", () => {
  form.ariaBusy = "false";
  form.reset();
});
