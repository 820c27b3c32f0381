// Downloads, and uploads that stream to disk without passing through the page's memory.
(function () {
  // By the name of a figure, a function that gives what only the browser knows about it.
  grn.extras = {};

  grn.post = async function (url, body) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    if (response.ok) return response;
    throw new Error(response.status === 400 ? await response.text() : "The server failed.");
  };

  grn.save = async function (response) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = response.headers.get("X-File-Name");
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  };

  const complain = (error) => grn.toast(error.message, { problem: true });

  grn.clicks["[data-download]"] = function (element) {
    const name = element.dataset.download;
    const query = new URLSearchParams(grn.query());
    for (const [key, value] of Object.entries(JSON.parse(element.dataset.keys))) query.set(key, value);
    element.disabled = true;
    grn
      .post(`/download/${name}`, { query: query.toString(), extra: grn.extras[name]?.() })
      .then(grn.save)
      .catch(complain)
      .finally(() => (element.disabled = false));
  };

  function put(url, file, onProgress) {
    return new Promise((resolve, reject) => {
      // Unlike fetch, this reports the progress of an upload.
      const request = new XMLHttpRequest();
      const fail = () => reject(new Error(`${file.name} was not uploaded. ${request.responseText}`));
      request.open("PUT", url);
      request.upload.onprogress = (event) => onProgress(event.loaded);
      request.onload = () => (request.status < 300 ? resolve() : fail());
      request.onerror = fail;
      request.send(file);
    });
  }

  async function upload(zone, named) {
    const status = zone.querySelector(".upload-status");
    const batch = grn.unique();
    const total = named.reduce((sum, [, file]) => sum + file.size, 0) || 1;
    let done = 0;
    try {
      for (const [name, file] of named) {
        await put(`/upload/${batch}?${new URLSearchParams({ name })}`, file, (sent) => {
          status.textContent = `Uploading ${file.name} · ${Math.floor((100 * (done + sent)) / total)}%`;
        });
        done += file.size;
      }
      if (named.length) grn.act(zone.dataset.upload, { batch });
    } finally {
      status.textContent = "";
    }
  }

  async function filesUnder(entry) {
    const promised = (call) => new Promise((resolve, reject) => call(resolve, reject));
    if (entry.isFile) return [[entry.fullPath.slice(1), await promised(entry.file.bind(entry))]];
    const reader = entry.createReader();
    const found = [];
    // A reader hands a folder over in portions.
    for (let some; (some = await promised(reader.readEntries.bind(reader))).length; ) {
      for (const inner of some) found.push(...(await filesUnder(inner)));
    }
    return found;
  }

  grn.clicks["[data-choose]"] = function (element) {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.webkitdirectory = element.dataset.choose === "folder";
    input.onchange = () => {
      const named = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
      upload(element.closest("[data-upload]"), named).catch(complain);
    };
    input.click();
  };

  // A drop anywhere on a page that takes files counts; elsewhere it must not replace the page.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      const zone = document.querySelector("[data-upload]");
      zone?.classList.toggle("over", type === "dragover");
      if (!zone || type !== "drop") return;
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const listed = items.map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry ? filesUnder(entry) : [[item.getAsFile().name, item.getAsFile()]];
      });
      Promise.all(listed)
        .then((lists) => upload(zone, lists.flat()))
        .catch(complain);
    });
  }
})();
