// Preloaded into the official test server, which would listen on every interface and on a fixed port.
const net = require("node:net");

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log(`port ${this.address().port}.`));
};
