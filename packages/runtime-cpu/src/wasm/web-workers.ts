import type { WorkerHost } from "./worker-host.ts";

let url: string | undefined;

/** Web workers. A browser starts them only once the page's script has returned to the event loop. */
export const webWorkers: WorkerHost = {
  get obstacle() {
    if (typeof Worker === "undefined") return "this host has no Worker";
    if (globalThis.crossOriginIsolated === false) {
      return "the page is not cross-origin isolated (it needs the COOP and COEP headers), so it cannot share memory";
    }
    return undefined;
  },

  start(source, events) {
    url ??= URL.createObjectURL(new Blob(["const port = self;", source], { type: "text/javascript" }));
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => events.message(data);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      events.stopped(event.message ?? "it did not start (does the Content-Security-Policy allow worker-src blob:?)");
    };
    return { post: (message) => worker.postMessage(message), keepProcessAlive() {} };
  },
};
