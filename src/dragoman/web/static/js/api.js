// The HTTP interface.

import { download } from "./dom.js";

/** A Blob is sent as it is, and any other body as JSON. */
export async function request(method, path, body) {
  const json = { headers: { "Content-Type": "application/json" }, body: body && JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { method, ...(body instanceof Blob ? { body } : json) });
  if (!response.ok) {
    const { detail } = await response.json();
    const message = Array.isArray(detail) ? detail.map((each) => each.msg).join("; ") : detail;
    throw Object.assign(new Error(message), { status: response.status });
  }
  return response;
}

export const address = (path, query) => (query ? `${path}?${new URLSearchParams(query)}` : path);

const result = (response) => (response.status === 204 ? null : response.json());

export const get = (path, query) => request("GET", address(path, query)).then(result);
export const post = (path, body) => request("POST", path, body).then(result);
export const put = (path, file, query) => request("PUT", address(path, query), file).then(result);

/** Download a file under the name that the server gives it. A refusal is an error, and not a file. */
export async function save(path, query) {
  const response = await request("GET", address(path, query));
  const name = /filename="(.+)"/.exec(response.headers.get("Content-Disposition"))[1];
  download(name, await response.blob());
}

/** Wrap `work` so that, of overlapping calls, only the last one's result is shown. */
export function latestOnly(work, show, fail) {
  let latest = 0;
  return async () => {
    const mine = ++latest;
    try {
      const result = await work();
      if (mine === latest) show(result);
    } catch (error) {
      if (mine === latest) fail(error);
    }
  };
}
