import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";

/** Stands in front of a port on loopback, as a network that can fail. */
export class Relay {
  private state: "open" | "deaf" | "cut" = "open";
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((near) => this.join(near));

  constructor(private readonly target: number) {}

  /** Gives its own port. */
  async start(): Promise<number> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return (this.server.address() as AddressInfo).port;
  }

  /** Questions still arrive, and their answers do not. Only `cut` may follow. */
  dropAnswers(): void {
    this.state = "deaf";
  }

  /** Ends every connection, and each new one until it is mended. */
  cut(): void {
    this.state = "cut";
    for (const socket of this.sockets) socket.destroy();
  }

  mend(): void {
    this.state = "open";
  }

  close(): void {
    this.cut();
    this.server.close();
  }

  private join(near: Socket): void {
    if (this.state === "cut") return void near.destroy();
    const far = connect(this.target, "127.0.0.1");
    near.pipe(far);
    far.on("data", (bytes) => this.state === "open" && near.write(bytes));
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      this.sockets.add(one.setNoDelay());
      one.on("error", () => other.destroy());
      one.on("close", () => (this.sockets.delete(one), other.end()));
    }
  }
}
