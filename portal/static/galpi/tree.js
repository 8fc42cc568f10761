// Treebeard's buttons that open a branch have no name, so each takes that of its category.
function name() {
  for (const button of document.querySelectorAll("a.treebeard-collapse")) {
    button.ariaLabel = button.closest("tr").querySelector("th, td").textContent.trim();
    button.ariaExpanded = button.classList.contains("treebeard-expanded");
  }
}

const list = document.getElementById("result_list");
if (list) new MutationObserver(name).observe(list, { childList: true, subtree: true, attributeFilter: ["class"] });
name();
