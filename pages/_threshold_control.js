// Streamlit's slider reports on release only. This one shows each stop as the pointer passes it.
// Every number and sentence comes ready from the server, and all text is set as text.

// Lets a run of key presses reach the server as one change.
const PAUSE_MS = 200;
// Moves one trace without redrawing the axes, which takes less than half the time of a restyle.
const AT_ONCE = {
  mode: "immediate",
  transition: { duration: 0 },
  frame: { duration: 0, redraw: false },
};
const states = new WeakMap();

export default function ({ data, parentElement: root, setTriggerValue }) {
  if (!states.has(root)) states.set(root, { sent: [] });
  const state = states.get(root);
  const slider = root.querySelector("#slider");
  const typed = root.querySelector("#typed");

  function show(stop) {
    state.shown = stop;
    typed.value = stop.label;
    slider.setAttribute("aria-valuetext", `${stop.label}. ${stop.sentence}`);
    root.querySelector(".sentence").textContent = stop.sentence;
    for (const cell of root.querySelectorAll("[data-cell]")) {
      const [rows, share] = stop.cells[cell.dataset.cell];
      cell.querySelector("b").textContent = rows;
      cell.style.setProperty("--share", share);
    }
    for (const rate of root.querySelectorAll("[data-rate]")) {
      showRate(rate, ...stop[rate.dataset.rate]);
    }
  }

  function moveCharts() {
    cancelAnimationFrame(state.frame);
    state.frame = requestAnimationFrame(() => {
      for (const [name, { x, y }] of Object.entries(state.shown.marks)) {
        const chart = document.querySelector(`.st-key-${data.chartPrefix}${name} .js-plotly-plot`);
        if (!chart?.data) continue;
        const frame = { data: [{ x, y }], traces: [chart.data.length - 1] };
        // A frame that a later one replaces is rejected, which is as intended.
        window.Plotly.animate(chart, frame, AT_ONCE).catch(() => {});
      }
    });
  }

  function report(threshold) {
    clearTimeout(state.timer);
    state.timer = setTimeout(() => {
      state.timer = null;
      state.sent.push(threshold);
      setTriggerValue("moved", threshold);
    }, state.dragged ? 0 : PAUSE_MS);
  }

  // Shows the server's threshold, unless that would pull the slider from under a later move.
  function follow() {
    const { current, stops } = data;
    const answers = state.sent.lastIndexOf(current.threshold);
    state.sent = answers < 0 ? [] : state.sent.slice(answers + 1);
    if (state.held || state.timer || state.sent.length) return;
    state.stops = [...stops.filter((stop) => stop.threshold !== current.threshold), current];
    state.stops.sort((a, b) => a.threshold - b.threshold);
    slider.max = state.stops.length - 1;
    slider.value = state.stops.indexOf(current);
    const wasElsewhere = state.shown && state.shown.threshold !== current.threshold;
    show(current);
    if (wasElsewhere) moveCharts();
  }

  slider.onpointerdown = () => {
    state.held = state.dragged = true;
  };
  slider.onpointerup = slider.onpointercancel = slider.onblur = () => {
    if (!state.held) return;
    state.held = false;
    // After the change event, if there is one: otherwise no answer is coming.
    setTimeout(() => state.sent.length || follow());
  };
  slider.onkeydown = () => {
    state.dragged = false;
  };
  slider.oninput = () => {
    show(state.stops[slider.value]);
    moveCharts();
  };
  slider.onchange = () => report(state.shown.threshold);
  typed.max = data.stops.at(-1).threshold;
  typed.onchange = () => typed.reportValidity() && report(typed.valueAsNumber);
  typed.onblur = () => typed.validity.valid || (typed.value = state.shown.label);

  root.querySelectorAll(".truth").forEach((label, row) => {
    label.textContent = label.title = data.classes[row];
  });
  root.querySelectorAll("[data-cell]").forEach((cell, place) => {
    cell.style.setProperty("--colour", data.colours[Math.floor(place / 2)]);
    cell.onclick = () => {
      setTriggerValue("cell", cell.dataset.cell);
      document.querySelector(`.st-key-${data.tabs}`)?.scrollIntoView({ behavior: "smooth" });
    };
  });

  follow();
}

function showRate(element, text, ends) {
  element.querySelector("b").textContent = text;
  const [span, dot] = element.querySelector(".ruler").children;
  span.hidden = dot.hidden = !ends;
  if (!ends) return;
  const [low, value, high] = ends.map((share) => 100 * share);
  Object.assign(span.style, { left: `${low}%`, width: `${high - low}%` });
  dot.style.left = `${value}%`;
}
