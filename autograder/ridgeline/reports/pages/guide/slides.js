const slides = [...document.querySelectorAll(".slide")];
const steps = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };

// Fonts differ between machines, so only the browser knows the largest type that fits a slide.
for (const points of document.querySelectorAll(".points")) {
  const overfull = () => points.scrollHeight > points.clientHeight + 1 || points.scrollWidth > points.clientWidth + 1;
  for (let size = 120; size >= 60; size -= 5) {
    points.style.fontSize = `${size}%`;
    if (!overfull()) break;
  }
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "f") {
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  } else if (event.key in steps) {
    event.preventDefault();
    const wanted = Math.round(scrollY / slides[0].offsetHeight) + steps[event.key];
    const slide = slides[Math.max(0, Math.min(slides.length - 1, wanted))];
    slide.scrollIntoView();
    history.replaceState(null, "", `#${slide.id}`);
  }
});
