"use strict";
const MOST_MATCHES = 100;
const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const cards = [...document.querySelectorAll("article")];
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
let index;

// Built on the first search, so that the page opens at once.
function buildIndex() {
  const terms = (card) => [...card.querySelectorAll(".terms")].map((part) => part.textContent);
  return {
    cards: cards.map((card) => fold(terms(card).join(" "))),
    texts: JSON.parse(byId("texts").textContent).map(([topic, text]) => (
      { card: `topic-${topic}`, text, folded: fold(text) }
    )),
  };
}

function listItem({ card, text }) {
  const item = Object.assign(document.createElement("li"), { dir: "auto", textContent: text });
  const label = byId(card)?.querySelector("h3").textContent;
  const link = { href: label ? `#${card}` : "#no-topic", textContent: label ?? "no topic" };
  item.append(Object.assign(document.createElement("a"), link));
  return item;
}

function search() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  index ??= buildIndex();
  const texts = words.length ? index.texts.filter((entry) => matches(entry.folded)) : [];
  const holders = new Set(texts.map((entry) => entry.card));
  const named = index.cards.map(matches);
  // A topic that only holds a matching text shows where none has the words in its own terms.
  const anyNamed = named.includes(true);
  cards.forEach((card, at) => { card.hidden = anyNamed ? !named[at] : !holders.has(card.id); });
  if (cards.length) byId("overview").hidden = words.length > 0;
  byId("matches").hidden = !texts.length;
  byId("matches").querySelector("ul").replaceChildren(...texts.slice(0, MOST_MATCHES).map(listItem));
  byId("status").replaceChildren();
  if (!words.length) return;
  const sampled = index.texts.length < Number(byId("texts").dataset.total);
  const link = { href: "#matches", textContent: count(texts.length, "text") };
  byId("status").append(
    `${count(cards.filter((card) => !card.hidden).length, "topic")} and `,
    texts.length ? Object.assign(document.createElement("a"), link) : link.textContent,
    sampled ? ` match, in a sample of ${count(index.texts.length, "text")}.` : " match.",
    texts.length > MOST_MATCHES ? ` The first ${MOST_MATCHES} texts are listed.` : "",
  );
}

byId("search").addEventListener("input", search);

document.addEventListener("click", (event) => {
  const target = byId(event.target.closest("a")?.getAttribute("href").slice(1));
  if (!target) return;
  if (target.hidden) {
    byId("search").value = "";
    search();
  }
  // In a notebook's frame, following the link would load the notebook's own address.
  if (location.protocol === "about:") {
    event.preventDefault();
    target.scrollIntoView();
    target.focus();
  }
});
