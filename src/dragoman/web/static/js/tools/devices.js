// Inviting the patient's device to this visit.

import { get, post, request } from "../api.js";
import { button, el, fill } from "../dom.js";
import { t } from "../labels.js";
import { complain } from "../notices.js";
import { invitation, staffSection } from "../pairing.js";
import { on, visit } from "../visit.js";

let redrawPatient = () => {};
on("changed", () => redrawPatient());

export async function devices() {
  const { kind, lan } = await get("me");
  return [patientSection(lan), kind === "host" && lan && (await staffSection())];
}

function patientSection(lan) {
  const body = el("div", { class: "stack" });
  const invite = async () => fill(body, invitation(await post("rooms/invite", { seat: visit.seat })));
  const dismiss = () => request("POST", "rooms/dismiss", { seat: visit.seat }).catch(complain);
  let joined;
  redrawPatient = () => {
    if (joined === (joined = visit.room.present.includes("patient"))) return;
    const action = joined
      ? button("close", t("disconnect"), dismiss)
      : button("phone", t("show_code"), () => invite().catch(complain), { class: "primary" });
    fill(
      body,
      el("p", { class: "quiet" }, t(joined ? "patient_joined" : lan ? "invite_help" : "invite_local")),
      action,
    );
  };
  redrawPatient();
  return el("section", { class: "stack" }, el("h3", {}, t("patient_device")), body);
}
