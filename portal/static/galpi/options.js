// Shows only the options that the chosen method takes. The others are not sent.
const choice = document.querySelector("select[name=method]");

function narrow() {
  const method = choice.value || choice.options[1].value; // "As usual" is the first
  for (const input of document.querySelectorAll("[data-methods]")) {
    input.closest(".field").hidden = input.disabled = !input.dataset.methods.split(" ").includes(method);
  }
}

if (choice) {
  choice.addEventListener("change", narrow);
  narrow();
}
