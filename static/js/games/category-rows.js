// Adds a row to the list of categories.
const total = document.querySelector("[name=category-TOTAL_FORMS]");
const rows = document.getElementById("categories");
total.value = rows.children.length; // A reload may have kept the count of rows that are gone.

document.getElementById("add-category").addEventListener("click", () => {
  const row = document.getElementById("new-category").innerHTML;
  rows.insertAdjacentHTML("beforeend", row.replaceAll("__prefix__", total.value++));
  rows.lastElementChild.querySelector("[type=text]").focus();
});
