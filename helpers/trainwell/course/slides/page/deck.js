// Shrink whatever would not fit, so that nothing is ever cut off. Code and figures give way first.
function fit(body) {
  const content = body.firstElementChild;
  const tooWide = (part) => part.scrollWidth > part.clientWidth + 1;
  const overflows = () =>
    content.offsetHeight * (content.style.zoom || 1) > body.clientHeight ||
    [body, ...content.querySelectorAll("pre")].some(tooWide);
  for (let size = 24; size >= 16 && content.querySelector(".highlight") && overflows(); size--) {
    content.style.setProperty("--code-size", `${size}px`);
  }
  for (let height = 570; height >= 330 && overflows(); height -= 10) {
    content.style.setProperty("--figure-height", `${height}px`);
  }
  for (let percent = 98; percent >= 20 && overflows(); percent -= 2) {
    content.style.zoom = percent / 100;
  }
}

// A slider must not keep the keys: the next press, or the clicker's, is meant for the slides.
document.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input[type=range]") && !/^(Arrow|Home|End|Tab|Shift)/.test(event.key)) {
    event.preventDefault();
    event.target.blur();
  }
}, {capture: true});

// The speaker's window holds a second copy of the deck. A slider moves in both.
const inputs = [...document.querySelectorAll(".frames input")];
let speaker = null;
document.addEventListener("input", (event) => {
  if (!event.isTrusted) return;
  const others = speaker ? Array.from({length: speaker.length}, (_, n) => speaker[n]) : [parent.opener];
  const move = {slider: inputs.indexOf(event.target), value: event.target.value};
  for (const other of others) other?.postMessage(move, "*");
});
addEventListener("message", ({data, source}) => {
  if (parent === window && String(data).includes("reveal-notes")) speaker = source;
  if (inputs[data?.slider]) {
    inputs[data.slider].value = data.value;
    inputs[data.slider].dispatchEvent(new Event("input", {bubbles: true}));
  }
});

const loaded = new Promise((resolve) => addEventListener("load", resolve));
Promise.all([loaded, MathJax.startup.promise]).then(() => {
  // The speaker's window lacks the rule that hides these copies, which are for screen readers.
  document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
  document.body.classList.add("measuring");
  document.querySelectorAll(".body").forEach(fit);
  document.body.classList.remove("measuring");
  document.querySelectorAll(".frames").forEach((slider) => (slider.dataset.preventSwipe = ""));
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    controlsTutorial: false,
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    plugins: [RevealNotes],
  });
});
