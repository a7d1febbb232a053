// Which language is open and who is at this device, and the requests about that language.

import * as api from "../api.js";

/** `pack` is the open language, as the server last described it. */
export const desk = { host: false, lan: false, pack: null };

const at = (path) => `teach/packs/${encodeURIComponent(desk.pack.tag)}/${path}`;

export const get = (path, query) => api.get(at(path), query);
export const post = (path, body = {}) => api.post(at(path), body);
export const put = (path, file, query) => api.put(at(path), file, query);
export const save = (path, query) => api.save(at(path), query);
export const request = (method, path, body) => api.request(method, at(path), body);

/** A `put` that stays with this language, for a series of files that may outlast the screen. */
export function putter(path) {
  const route = at(path);
  return (file, query) => api.put(route, file, { name: file.name, ...query });
}

export const fetchPack = (tag) => api.get(`teach/packs/${encodeURIComponent(tag)}`);

/** One value that this device keeps for the open language. Null forgets it. */
export function kept(name) {
  const key = `teach/${desk.pack.tag}/${name}`;
  return {
    read: () => JSON.parse(localStorage.getItem(key)),
    write: (value) =>
      value == null ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(value)),
  };
}

/** The contributor at this device, with her consents, if she has said who she is. */
export const me = () => desk.pack?.people.find(({ name }) => name === kept("name").read());

export const agreed = (person, what) => person?.[what] === "given";

/** One of the pack's two languages. */
export const language = (tag) => (tag === desk.pack.tag ? desk.pack : desk.pack.source);

export const link = (screen) => `#${desk.pack.tag}/${screen}`;

/** Show the current screen again, with what the server knows now. */
export const redraw = () => dispatchEvent(new Event("redraw"));
