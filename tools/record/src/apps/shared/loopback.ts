// Fails a recording whose packages try any host but this one, so that their own traffic gets switched off.

import { Socket, type TcpSocketConnectOpts } from "node:net";

// eslint-disable-next-line @typescript-eslint/unbound-method -- it is applied to a socket below
const { connect } = Socket.prototype;

Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
  const [first, second] = args.flat();
  const host = typeof second === "string" ? second : (first as Partial<TcpSocketConnectOpts>).host;
  if (host && !["127.0.0.1", "::1", "localhost"].includes(host)) {
    console.trace(`a package tried to reach ${host}`);
    process.exit(1); // An exception would not do, because telemetry code catches them all.
  }
  return Reflect.apply(connect, this, args) as Socket;
};
