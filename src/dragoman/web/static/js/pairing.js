// Showing a code that lets another device in, and pairing the clinic's own devices.

import { get, post, request } from "./api.js";
import { button, el, field, fill, form } from "./dom.js";
import { t } from "./labels.js";
import { complain } from "./notices.js";

const POLL_MS = 2000;

export async function staffSection() {
  const [list, code] = [el("div", { class: "stack" }), el("div")];
  const name = el("input", { required: true, maxlength: 100, dir: "auto" });
  let known = null;
  async function drawList() {
    const paired = await get("devices");
    if (known === (known = paired.map(({ id }) => id).join())) return;
    const unpair = (id) => request("DELETE", `devices/${id}`).then(drawList).catch(complain);
    fill(
      list,
      paired.map(({ id, name: label, paired: day }) =>
        el(
          "div",
          { class: "row spread device" },
          el("p", {}, el("bdi", {}, label), " ", el("span", { class: "quiet" }, day)),
          button(null, t("unpair"), () => unpair(id)),
        ),
      ),
    );
    fill(code);
  }
  async function invite() {
    fill(code, invitation(await post("devices/invite", { name: name.value })));
    while (code.firstChild?.isConnected) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      await drawList();
    }
  }
  await drawList();
  const add = form(
    () => invite().catch(complain),
    field(t("device_name"), name),
    el("button", {}, t("pair_device")),
  );
  return el("section", { class: "stack" }, el("h3", {}, t("staff_devices")), list, add, code);
}

export function invitation({ code, url, qr, expires_in_s, help_url, fingerprint }) {
  const view = el(
    "div",
    { class: "invitation stack" },
    help_url && el("img", { src: qr, alt: t("qr_code") }),
    el("p", {}, el("a", { href: url, target: "_blank", rel: "noopener" }, url.split("#")[0])),
    el("p", { class: "code", dir: "ltr" }, `${code.slice(0, 5)} ${code.slice(5)}`),
    el("p", { class: "quiet" }, t("code_help", { minutes: expires_in_s / 60 })),
    help_url &&
      el(
        "p",
        { class: "quiet" },
        t("certificate_help", { url: help_url }),
        " ",
        el("code", { dir: "ltr" }, fingerprint),
      ),
  );
  setTimeout(() => view.remove(), expires_in_s * 1000);
  return view;
}
