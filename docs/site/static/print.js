// On paper nobody can unfold an answer.
addEventListener("beforeprint", () => {
  document.querySelectorAll("details:not(.hide)").forEach((fold) => (fold.open = true));
});
