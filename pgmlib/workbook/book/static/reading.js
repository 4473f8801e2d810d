// Sphinx's search would split the number 4.3 into two digits, and then drop both. It uses this function instead.
var splitQuery = (query) =>
  query.replace(/\bq(?=\d)/gi, "").match(/\d+(?:\.\d+)+|[\p{Letter}\p{Number}_]+/gu) ?? [];

// A phone shows no scroll bars, so whatever is wider than its box gets a line that says so.
function noteScrolling() {
  document.querySelectorAll(".scroll-note").forEach((note) => note.remove());
  for (const box of document.querySelectorAll("article :is(div, pre, table, mjx-container)")) {
    if (box.scrollWidth > box.clientWidth + 2 && getComputedStyle(box).overflowX !== "visible") {
      box.insertAdjacentHTML("beforebegin", '<p class="scroll-note">Scroll sideways to see the rest →</p>');
    }
  }
}
addEventListener("resize", noteScrolling);
addEventListener("load", () => Promise.resolve(window.MathJax?.startup?.promise).then(noteScrolling));
