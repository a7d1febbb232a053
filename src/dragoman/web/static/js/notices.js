// Things that went wrong, and what to do about them. They never cover a control.

import { $, el, icon } from "./dom.js";
import { t } from "./labels.js";

/** A notice replaces the last one of its kind. */
export function notify(kind, text, iconName = "alert") {
  dismiss(kind);
  const close = { class: "plain round", "aria-label": t("close"), onclick: () => dismiss(kind) };
  const message = el("p", { dir: "auto" }, text.charAt(0).toLocaleUpperCase() + text.slice(1));
  $("notices").append(
    el(
      "div",
      { class: "notice", "data-kind": kind },
      icon(iconName),
      message,
      el("button", close, icon("close")),
    ),
  );
}

export function dismiss(kind) {
  $("notices").querySelector(`[data-kind="${kind}"]`)?.remove();
}

/** A request that failed without a status never reached the server. */
export const explain = (error) => (error.status ? error.message : t("no_server"));
export const complain = (error) => notify("error", explain(error));
