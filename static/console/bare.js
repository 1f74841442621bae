// Pages outside the console's frame follow the theme that was chosen inside it.
const chosen = JSON.parse(localStorage.getItem("adminTheme")) ?? "auto";
const isDark = chosen === "auto" ? matchMedia("(prefers-color-scheme: dark)").matches : chosen === "dark";
document.documentElement.classList.toggle("dark", isDark);
