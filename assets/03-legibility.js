// Finds the text of an SVG figure that is cut off, overlaps or is too small to print.
window.grn = window.grn || {};

grn.flaws = function (svg) {
  const isSeen = (e) => e.textContent.trim() && e.checkVisibility({ opacityProperty: true });
  const lines = [...svg.querySelectorAll("text:not(:has(.line)), tspan.line")].filter(isSeen);
  const texts = lines.map((line) => {
    const { x, y, width, height } = line.getBBox();
    // A line's box is taller than its ink.
    const [top, bottom] = [y + 0.2 * height, y + 0.8 * height];
    const matrix = line.getScreenCTM();
    const [left, right] = [x + 0.5, x + width - 0.5];
    const corners = [[left, top], [right, top], [right, bottom], [left, bottom]].map((corner) =>
      new DOMPoint(...corner).matrixTransform(matrix),
    );
    const px = parseFloat(getComputedStyle(line).fontSize) * Math.hypot(matrix.a, matrix.b);
    // Plotly hides the entries for which a legend has no room.
    const legend = line.closest(".legend")?.querySelector(".bg").getBoundingClientRect();
    // A panel's background covers what its neighbour spills.
    const frame = (line.closest(".panel")?.querySelector("rect") ?? svg).getBoundingClientRect();
    const floor = Math.min(frame.bottom, legend?.bottom ?? Infinity);
    const isCut = corners.some(({ x, y }) => x < frame.left || x > frame.right || y < frame.top || y > floor);
    return { text: line.textContent, corners, points: px * 0.75, isCut };
  });
  const hasGap = (a, b) =>
    a.some((from, i) => {
      const to = a[(i + 1) % 4];
      return b.every((p) => (to.x - from.x) * (p.y - from.y) < (to.y - from.y) * (p.x - from.x));
    });
  return texts.flatMap(({ text, corners, points, isCut }, i) => [
    ...(points < 4.99 ? [`${points.toFixed(1)} pt: ${text}`] : []),
    ...(isCut ? [`cut off: ${text}`] : []),
    ...texts
      .slice(0, i)
      .filter((other) => !hasGap(corners, other.corners) && !hasGap(other.corners, corners))
      .map((other) => `overlap: ${text} | ${other.text}`),
  ]);
};
