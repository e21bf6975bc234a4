// The import pages: collect files, send them in small batches, and follow the job.
// Both use the public REST API. All wording comes from the page, where it is translated.

const BATCH_FILES = 25;
const BATCH_BYTES = 16 * 1024 * 1024;
const RETRY_SECONDS = [1, 2, 4, 8, 15, 30];
const POLL_SECONDS = 0.5;
const CLUTTER = /(^|\/)(\.|~\$|__MACOSX\/|(Thumbs\.db|desktop\.ini)$)/i;

const $ = (selector) => document.querySelector(selector);
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
const suffix = (name) => name.slice(name.lastIndexOf(".")).toLowerCase();
const fill = (text, values) => text.replace(/{(\w+)}/g, (_, key) => values[key].toLocaleString());

/** Something that sending again would not mend. */
class Refusal extends Error {}

/** Resolves to {status, reply}; status 0 is a lost connection. Not fetch: that shows no progress. */
function post(url, body, onProgress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.setRequestHeader("X-CSRFToken", $("[name=csrfmiddlewaretoken]").value);
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () => resolve({ status: request.status, reply: request.response });
    if (body instanceof FormData) return request.send(body);
    request.setRequestHeader("Content-Type", "application/json");
    request.send(JSON.stringify(body));
  });
}

/** Every file in a dropped folder, as {file, path}. */
async function walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = entry.createReader();
  const children = [];
  for (;;) {
    // A reader hands out a hundred entries at a time.
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return (await Promise.all(children.map(walk))).flat();
    children.push(...some);
  }
}

function* batches(entries) {
  let batch = [];
  let bytes = 0;
  for (const entry of entries) {
    if (batch.length && (batch.length === BATCH_FILES || bytes + entry.file.size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(entry);
    bytes += entry.file.size;
  }
  if (batch.length) yield batch;
}

function setUpUpload(form) {
  const words = form.dataset;
  const chosen = { pictures: new Map(), zips: new Map(), tables: new Map(), others: new Map() };
  let upload = null; // {target, run, sent}: kept, so that a second try goes on where the first stopped

  function kindOf(path, byHand) {
    if (words.pictures.split(" ").includes(suffix(path))) return "pictures";
    if (suffix(path) === ".zip") return "zips";
    if (suffix(path) === ".txt" && !byHand) return "others"; // a folder's README
    return words.tables.split(" ").includes(suffix(path)) ? "tables" : "others";
  }

  function add(entries) {
    for (const entry of entries.filter(({ path }) => !CLUTTER.test(path))) {
      const byHand = !entry.path.includes("/");
      const kind = kindOf(entry.path, byHand);
      if (kind === "tables" && !chosen.tables.has(entry.path)) {
        $("#table").add(new Option(entry.path));
      }
      if (kind === "tables" && (byHand || !$("#table").value)) $("#table").value = entry.path;
      chosen[kind].set(entry.path, entry);
    }
    if (entries.length && !$("#title").value) {
      $("#title").value = entries[0].path.split("/")[0].replace(/\.\w{3,4}$/, "").replaceAll("_", " ");
    }
    show();
  }

  function show() {
    $("#error").hidden = true;
    $("#chosen").hidden = Object.values(chosen).every((files) => !files.size);
    for (const count of form.querySelectorAll("[data-count]")) {
      const { size } = chosen[count.dataset.count];
      count.textContent = size.toLocaleString();
      count.parentElement.hidden = !size && count.dataset.count !== "pictures";
    }
    $("#title").disabled = $("#title").parentElement.hidden = Boolean($("#collection").value);
  }

  async function persist(url, body, { name = "", onProgress } = {}) {
    for (const seconds of [...RETRY_SECONDS, null]) {
      const { status, reply } = await post(url, body, onProgress);
      if (status >= 200 && status < 300) return reply;
      if (status === 413) throw new Refusal(fill(words.tooLarge, { name }));
      if (status >= 400 && status < 500 && reply) {
        const messages = (value) => (typeof value === "string" ? value : Object.values(value).map(messages).join(" "));
        throw new Refusal(messages(reply));
      }
      if (seconds === null) throw new Refusal(words.failed);
      $("#sending-note").textContent = words.retrying;
      await pause(seconds);
    }
  }

  async function send() {
    const table = chosen.tables.get($("#table").value);
    const files = [...(table ? [table] : []), ...chosen.pictures.values(), ...chosen.zips.values()];
    if (!files.length) throw new Refusal(words.nothing);
    const wanted = $("#collection").value ? { collection: $("#collection").value } : { title: $("#title").value };
    const target = JSON.stringify([wanted, table?.path]);
    if (upload?.target !== target) upload = { target, run: await persist(words.api, wanted), sent: new Set() };

    const { run, sent } = upload;
    const weight = (entries) => entries.reduce((sum, { file }) => sum + file.size + 1, 0);
    const bar = $("#sending progress");
    let done = weight([...sent]);
    bar.max = weight(files);
    $("#sending").hidden = false;
    for (const batch of batches(files.filter((entry) => !sent.has(entry)))) {
      $("#sending-note").textContent = fill(words.sending, { sent: sent.size, total: files.length });
      const body = new FormData();
      for (const entry of batch) {
        // A file that was moved since it was chosen would otherwise look like a lost connection.
        await entry.file.slice(0, 1).arrayBuffer().catch(() => {
          throw new Refusal(fill(words.unreadable, { name: entry.path }));
        });
        body.append(entry === table ? "spreadsheet" : "files", entry.file, entry.file.name);
        if (entry !== table) body.append("paths", entry.path);
      }
      const onProgress = (share) => (bar.value = done + share * weight(batch));
      await persist(`${words.api}${run.id}/files/`, body, { name: batch[0].path, onProgress });
      done += weight(batch);
      batch.forEach((entry) => sent.add(entry));
    }
    await persist(`${words.api}${run.id}/start/`, { dry_run: true });
    return run.url;
  }

  const holdBack = (event) => event.preventDefault();
  function setBusy(busy) {
    form.querySelector("fieldset").disabled = $("#send").disabled = busy;
    (busy ? addEventListener : removeEventListener)("beforeunload", holdBack);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    $("#error").hidden = true;
    setBusy(true);
    try {
      const url = await send();
      setBusy(false);
      location.assign(url);
    } catch (error) {
      setBusy(false);
      $("#sending").hidden = true;
      $("#error").textContent = error instanceof Refusal ? error.message : words.failed;
      $("#error").hidden = false;
    }
  });
  for (const input of form.querySelectorAll("[type=file]")) {
    input.addEventListener("change", () => {
      add([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
      input.value = "";
    });
  }
  $("#collection").addEventListener("change", show);
  $("#clear").addEventListener("click", () => {
    Object.values(chosen).forEach((files) => files.clear());
    $("#table").length = 1;
    upload = null;
    show();
    $("#choose-folder").focus();
  });
  // The whole page takes the drop: a near miss would make the browser open the file instead.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    $(".dropzone").classList.add("over");
  });
  document.addEventListener("dragleave", () => $(".dropzone").classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    $(".dropzone").classList.remove("over");
    if ($("#send").disabled) return;
    const dropped = [...event.dataTransfer.items]
      .filter((item) => item.kind === "file")
      .map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? walk(entry) : { file, path: file.name };
      });
    add((await Promise.all(dropped)).flat());
  });
  show();
}

async function followJob(card) {
  for (;;) {
    await pause(POLL_SECONDS);
    const reply = await fetch(card.dataset.api).catch(() => null);
    if (!reply || reply.status >= 500) continue;
    const run = reply.ok ? await reply.json() : {};
    if (run.state !== card.dataset.state) return location.reload();
    if (run.total) {
      Object.assign(card.querySelector("progress"), { max: run.total, value: run.done });
      $("#running-note").textContent = fill(card.dataset.progress, run);
    }
  }
}

if ($("#upload")) setUpUpload($("#upload"));
if ($("#running")) followJob($("#running"));
