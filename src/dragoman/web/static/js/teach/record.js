// Reading prompts aloud, and writing down what was said in recordings that have no text.

import { button, el, field, fill } from "../dom.js";
import { t } from "../labels.js";
import { closeMicrophone } from "../microphone.js";
import { complain } from "../notices.js";
import { desk, get, me, post, put, putter, request } from "./desk.js";
import {
  action,
  card,
  done,
  fold,
  form,
  heading,
  number,
  picker,
  present,
  quiet,
  remarks,
  row,
  sentence,
  status,
  submit,
  writing,
} from "./parts.js";
import { letters } from "./letters.js";
import { play } from "./sound.js";
import { booth } from "./takes.js";

const hear = (id) => play(request("GET", `recordings/${id}/sound`));

export async function record(signal) {
  const [{ pack }, speaker] = [desk, me().name];
  const [work, outcome, untranscribed, mine] = [card(), status(), card(), el("ul", { class: "list" })];
  const [skip, amount] = [[], el("p", { class: "quiet" })];
  signal.addEventListener("abort", closeMicrophone);

  async function next() {
    const prompt = await post("recordings/prompts", { speaker, skip: skip.slice(-500) });
    const free = button(null, t("record_free"), () => ask({ id: "", text: "", translation: "" }), {
      class: "plain",
    });
    if (!prompt) return present(work, done(t("nothing_to_record")), row(free));
    return ask(
      prompt,
      action(null, t("skip"), () => (skip.push(prompt.id), next())),
      free,
    );
  }

  function ask({ id, text, translation }, ...others) {
    const keep = async (take) => {
      await put("takes", take, { speaker, text, translation, prompt: id });
      fill(outcome, done(t("take_kept")));
      await Promise.all([next(), refresh()]);
    };
    present(
      work,
      text
        ? [
            quiet(t("record_read")),
            sentence(text, pack, "prompt"),
            sentence(translation, pack.source, "quiet"),
          ]
        : el("p", {}, t("record_free_help")),
      booth(text, keep, text ? others : action(null, t("back"), next), signal),
    );
  }

  async function refresh() {
    const { latest, count, seconds, waiting } = await post("recordings/list", { speaker });
    fill(amount, t("recorded_so_far", { count: number(count), minutes: number(seconds / 60, 1) }));
    fill(mine, latest.map(line));
    untranscribed.hidden = !waiting.length;
    if (waiting.length && untranscribed.dataset.id !== String(waiting[0])) transcribe(waiting[0]);
  }

  const remove = (id) =>
    desk.host &&
    action(
      "bin",
      t("delete"),
      () => confirm(t("recording_sure")) && request("DELETE", `recordings/${id}`).then(refresh),
      { class: "plain danger" },
    );

  function line({ id, text }) {
    const change = () => present(item, transcript(id, text, action(null, t("cancel"), refresh)).view);
    const item = el(
      "li",
      {},
      el("div", {}, text ? sentence(text, pack) : quiet(t("no_text"))),
      action("sound", t("listen"), () => hear(id), { class: "plain" }),
      button("pencil", t("change"), () => (change(), item.querySelector("textarea").focus()), {
        class: "plain",
      }),
      remove(id),
    );
    return item;
  }

  function transcript(id, text, ...others) {
    const box = writing(pack, text, { name: "text" });
    const save = (fields) => post(`recordings/${id}/text`, fields).then(refresh);
    const buttons = row(
      submit(t("save"), "check"),
      action("sound", t("listen"), () => hear(id)),
      others,
    );
    return { box, view: form(save, field(t("transcript"), box), buttons, letters(box)) };
  }

  function transcribe(id) {
    const { box, view } = transcript(id, "", remove(id));
    const help = quiet(t("transcribe_help"));
    untranscribed.dataset.id = id;
    fill(untranscribed, el("h2", {}, t("transcribe")), help, view);
    if (!pack.built.includes("recogniser")) return;
    get(`recordings/${id}/draft`).then((draft) => {
      if (box.value || !draft) return;
      box.value = draft;
      fill(help, t("transcribe_drafted"));
    }, complain);
  }

  const added = status();
  async function add(...files) {
    const [problems, send] = [[], putter("recordings")];
    for (const file of files) {
      await send(file, { speaker }).catch((error) =>
        error.status ? problems.push(error.message) : Promise.reject(error),
      );
    }
    fill(added, done(t("recordings_added", { count: files.length - problems.length })), remarks(problems));
    await refresh();
  }

  await Promise.all([next(), refresh()]);
  return [
    heading(t("screen_record"), t("record_help")),
    work,
    row(outcome, amount),
    untranscribed,
    fold(
      t("my_recordings"),
      row(picker(t("add_recordings"), { accept: "audio/*", multiple: true }, add)),
      added,
      mine,
    ),
  ];
}
