// Which view to show: pairing, the choice of languages, or the visit.

import { get, post } from "./api.js";
import "./bar.js";
import { $, showView } from "./dom.js";
import "./keys.js";
import { loadLabels, t, words } from "./labels.js";
import "./log.js";
import { complain, dismiss } from "./notices.js";
import "./patient.js";
import { showSetup } from "./setup.js";
import "./tools/tools.js";
import "./typing.js";
import { emit, join, on, visit } from "./visit.js";

let wasPatient = false;

/** What kind of device this is; nothing if it is not paired. */
const kind = () =>
  get("me").then(
    (me) => me.kind,
    (error) => (error.status === 401 ? null : Promise.reject(error)),
  );

async function enter() {
  const device = await kind();
  if (device && sessionStorage.seat) return join(sessionStorage.seat);
  if (device && device !== "guest" && !wasPatient) return showSetup();
  await loadLabels({ clinician: navigator.language });
  $("pairing-title").textContent = wasPatient ? words("patient", "ended") : t("pair_title");
  showView("pairing");
}

async function pair(code) {
  const { seat } = await post("pair", { code });
  dismiss("error");
  wasPatient = false;
  return seat ? join(seat) : enter();
}

async function boot() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  history.replaceState(null, "", "/");
  if (!visit.room) await loadLabels({ clinician: navigator.language });
  await (code ? pair(code).catch((error) => (complain(error), enter())) : enter());
}

$("pairing-form").addEventListener("submit", (event) => {
  event.preventDefault();
  pair($("pairing-code").value).then(() => event.target.reset(), complain);
});
addEventListener("hashchange", () => boot().catch(complain));

on("labels", () => {
  wasPatient = visit.room.role === "patient";
  showView("visit");
});
on("ended", () => enter().catch(complain));
// A browser does not say why a WebSocket was refused.
on("offline", () =>
  kind().then(
    (device) => device || emit("ended"),
    () => {},
  ),
);

boot().catch(complain);
