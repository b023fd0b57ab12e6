// Sends a dropped file, follows a job, and fills in what a page could not wait for.

const PAUSE_BETWEEN_POLLS = 500; // ms

for (const input of document.querySelectorAll(".drop input")) {
  const drop = input.parentElement;
  for (const name of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(name, () => drop.classList.toggle("over", name === "dragenter"));
  }
  input.addEventListener("change", () => {
    const [file] = input.files;
    if (!file) return;
    const fits = file.size <= Number(input.dataset.most);
    const trouble = `${file.name} is too large. Check that it is the right file, or send it in parts.`;
    drop.querySelector("[role=status]").textContent = fits ? `Sending ${file.name}…` : trouble;
    if (fits) input.form.requestSubmit();
  });
}

// A file that misses its place would be opened by the browser.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.target.matches("input, textarea") || event.preventDefault());
}

// A second click would send the form again.
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (document.body.ariaBusy) event.preventDefault();
  document.body.ariaBusy = true;
});
addEventListener("pageshow", () => (document.body.ariaBusy = null));

// Gives the part, or the reply's status if it has none. Its links are relative to its own address.
async function fetchPart(address) {
  const response = await fetch(address).catch(() => null);
  if (response?.status !== 200) return response?.status;
  const part = new DOMParser().parseFromString(await response.text(), "text/html").body.firstElementChild;
  for (const link of part.querySelectorAll("a")) link.href = new URL(link.getAttribute("href"), response.url);
  return part;
}

async function follow(card) {
  const part = await fetchPart(card.dataset.poll);
  if (part === 204) return location.replace(location.pathname);
  if (part instanceof Element) card.replaceChildren(...part.children);
  else card.querySelector("p").textContent = "The server is not answering. The work goes on without it.";
  setTimeout(follow, PAUSE_BETWEEN_POLLS, card);
}

document.querySelectorAll("[data-poll]").forEach(follow);

const link = document.getElementById("link");
if (link) {
  link.value = new URL(link.value, location);
  link.select();
}

for (const place of [...document.querySelectorAll("[data-load]")].reverse()) {
  const part = await fetchPart(place.dataset.load);
  if (!(part instanceof Element)) continue;
  if (part.querySelector("a")?.href === location.href) part.querySelector("a").remove();
  place.replaceWith(part);
}
