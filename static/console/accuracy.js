// Draws each canvas from the series that its data-chart names.
(() => {
  const series = JSON.parse(document.getElementById("charts")?.textContent ?? "{}");
  const style = getComputedStyle(document.documentElement);
  const [soft, line, ...colours] = ["--soft", "--line", "--accent", "--warn-line"].map((name) => style.getPropertyValue(name));
  Object.assign(Chart.defaults, { color: soft, borderColor: line, animation: false, maintainAspectRatio: false });

  for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
    const { chart, type, most, axis = "x" } = canvas.dataset;
    const data = series[chart];
    data.datasets.forEach((each, n) => Object.assign(each, { backgroundColor: colours[n], borderColor: colours[n], maxBarThickness: 36, clip: false }));
    new Chart(canvas, {
      type,
      data,
      options: {
        indexAxis: axis,
        spanGaps: true,
        plugins: { legend: { display: data.datasets.length > 1, position: "bottom" } },
        scales: {
          [axis]: { offset: true, grid: { display: false }, ticks: { autoSkip: axis === "x" } },
          [axis === "x" ? "y" : "x"]: { beginAtZero: true, max: most && Number(most) },
        },
      },
    });
  }
})();
