const config = JSON.parse(document.body.dataset.config);
const charts = [...document.querySelectorAll(".chart")];
const { fontFamily, color } = getComputedStyle(document.body);
const axis = { gridcolor: "#ECEEF2", linecolor: "#D5D9E0" };
const look = { font: { family: fontFamily, size: 12, color }, xaxis: axis, yaxis: axis };

for (const chart of charts) {
  const { data, layout } = JSON.parse(chart.dataset.figure);
  Plotly.newPlot(chart, data, { ...layout, template: { layout: look } }, config);
}

function fit() {
  for (const chart of charts) {
    if (chart.clientWidth !== chart.layout.width) {
      Plotly.relayout(chart, { width: chart.clientWidth });
    }
  }
}

// The page is laid out for paper before scripts can measure it, so it takes that width first.
addEventListener("beforeprint", () => {
  document.body.classList.add("paper");
  fit();
});
addEventListener("afterprint", () => {
  document.body.classList.remove("paper");
  fit();
});
addEventListener("resize", fit);
