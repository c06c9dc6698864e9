
const [bar, status] = ["bar", "status"].map((id) => document.getElementById(id));
const fromScript = { "X-Script": "yes" };
const ENDED = "The server does not answer. Start 'typetoken explore' again, and open its new address.";

function tell(text, isFault = false) {
  status.textContent = text;
  status.className = isFault ? "fault" : "";
  if (!isFault) setTimeout(() => status.textContent === text && status.replaceChildren(), 4000);
}

async function answerTo(address, options = {}) {
  const response = await fetch(address, { headers: fromScript, ...options }).catch(() => null);
  if (!response?.ok) tell((await response?.text()) ?? ENDED, true);
  return response?.ok ? response : null;
}

// A part's text fields, each with what it is about, so that what was typed outlasts a refresh.
const textFields = (id) =>
  [...document.getElementById(id).querySelectorAll("[name=name]")].map((field) => [
    field.form.elements.usage?.value ?? field.getAttribute("aria-label"),
    field,
  ]);

// The server answers when the part is ready, or else after a second with its progress.
const latest = new Map();
async function refresh(id) {
  latest.set(id, (latest.get(id) ?? 0) + 1);
  for (const turn = latest.get(id); ; ) {
    const response = await answerTo(document.getElementById(id).dataset.from);
    const html = await response?.text();
    if (!response || turn !== latest.get(id)) return;
    const part = document.getElementById(id);
    if (response.status === 202 && !part.querySelector(".waiting")) continue;
    const controls = () => [...document.getElementById(id).querySelectorAll("button, input:not([type=hidden])")];
    const focused = controls().indexOf(document.activeElement);
    const [drafts, typedIn] = [new Map(textFields(id)), document.activeElement];
    part.outerHTML = html; // which a template has escaped
    if (!typedIn.matches("[name=name]") || !typedIn.value) controls()[focused]?.focus({ preventScroll: true });
    for (const [key, field] of textFields(id)) {
      field.value = drafts.get(key)?.value ?? "";
      if (field.value && drafts.get(key) === typedIn) field.focus();
    }
    if (response.status === 200) return fitTables(document.getElementById(id));
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const [body, part] = [new URLSearchParams(new FormData(form, event.submitter)), form.closest("section")];
  const isTeaching = !form.closest(".keep");
  tell("Saving …");
  const response = await answerTo(form.action, { method: "POST", body });
  if (response) tell(await response.text());
  if (response && isTeaching) {
    form.reset();
    document.getElementById(part.id).setAttribute("aria-busy", "true");
    refresh(part.id);
  }
});

// A download that fails says why.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[download]:not([href^='blob:'])");
  if (!link) return;
  event.preventDefault();
  const response = await answerTo(link.href);
  if (!response) return;
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: link.pathname.split("/").pop() }).click();
});

// An address has only what was filled in.
bar.addEventListener("formdata", ({ formData }) => {
  const entries = [...formData];
  for (const [key] of entries) formData.delete(key);
  for (const [key, value] of entries) if (value) formData.append(key, value);
});

// A width belongs to its field, and a group to the whole bar.
bar.querySelector(".scope").addEventListener("input", ({ target }) => {
  if (target.name === "by") bar.elements.width.value = "";
  if (bar.elements.group) bar.elements.group.checked = false;
});

// A form belongs to its word.
bar.elements.q.addEventListener("input", () => bar.elements.form && (bar.elements.form.checked = false));

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, select");
  if (event.key === "/" && !isTyping) {
    event.preventDefault();
    bar.elements.q.select();
    bar.elements.q.focus();
  } else if (event.key === "Enter" && event.target.form === bar && event.target.matches("input:not(#search)")) {
    event.preventDefault();
    bar.requestSubmit(); // the first button would lead to a word's page
  }
});

addEventListener("pageshow", ({ persisted }) => persisted && bar.reset()); // after Back, the bar says what the address does
fitTables(document.getElementById("main"));
for (const { id } of document.querySelectorAll("[aria-busy]")) refresh(id);
