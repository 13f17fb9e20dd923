// The theme's index keeps a date whole, but its query parser always splits at hyphens. It reads a
// query twice, so each hyphen between digits is escaped twice on its way to the search worker.
(() => {
  const send = Worker.prototype.postMessage;
  let keepsDates = false;
  Worker.prototype.postMessage = function (message, ...rest) {
    const separator = message?.data?.config?.separator;
    if (separator) keepsDates = !new RegExp(separator).test("1\\-1");
    if (keepsDates && typeof message?.data === "string") {
      message = { ...message, data: message.data.replace(/(?<=\d)-(?=\d)/g, "\\\\\\-") };
    }
    // Commands name a version as atlas@3.0, and its pages as atlas 3.0.
    if (typeof message?.data === "string") {
      message = { ...message, data: message.data.replaceAll("@", " ") };
    }
    return send.call(this, message, ...rest);
  };
})();
