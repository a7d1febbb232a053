// The HTTP interface.

export async function request(method, path, body) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) {
    const { detail } = await response.json();
    const message = Array.isArray(detail) ? detail.map((each) => each.msg).join("; ") : detail;
    throw Object.assign(new Error(message), { status: response.status });
  }
  return response;
}

export const get = async (path, query) =>
  (await request("GET", query ? `${path}?${new URLSearchParams(query)}` : path)).json();

export const post = async (path, body) => (await request("POST", path, body)).json();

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
