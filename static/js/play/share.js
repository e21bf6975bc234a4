// Shares the daily result: by the device's own sheet, or else by the clipboard, or else by hand.
const $ = (id) => document.getElementById(id);

async function share() {
  const text = $("shared").textContent;
  try {
    if (navigator.share) return await navigator.share({ text });
    await navigator.clipboard.writeText(text);
    $("copied").textContent = $("copied").dataset.done;
  } catch (error) {
    if (error.name === "AbortError") return; // They closed the sheet.
    getSelection().selectAllChildren($("shared"));
    $("copied").textContent = $("copied").dataset.selected;
  }
}

if ($("share")) {
  $("share").hidden = false;
  $("share").addEventListener("click", share);
}
