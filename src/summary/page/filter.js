// The summary's filter: a group stays if it has every word.
"use strict";

{
  const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
  const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
  const unfiltered = shown.textContent;
  const groups = [...document.querySelectorAll(".bug")].map((section) =>
    ({ section, text: section.textContent.toLowerCase() }));

  const apply = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const kept = groups.filter(({ section, text }) =>
      !section.toggleAttribute("hidden", !words.every((word) => text.includes(word))));
    shown.textContent = kept.length < groups.length ? `${kept.length} of ${groups.length} groups match` : unfiltered;
  };
  filter.hidden = groups.length === 0;
  filter.oninput = apply;
  // After Back, the browser fills the field in again.
  addEventListener("pageshow", apply);
}
