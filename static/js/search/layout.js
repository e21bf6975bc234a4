// Where the concepts of a network go: each fans out from its parent, and then they make room for each other.
const ROUNDS = 240, MARGIN = 6;

// A node has a `parent` (the centre has none), a `size`, and the `width` and `height` of circle and label.
export function arrange(nodes, width, height) {
  const [centre, ...others] = nodes;
  const leaves = (node) => Math.max(1, childrenOf(node).reduce((sum, child) => sum + leaves(child), 0));
  const childrenOf = (node) => others.filter((other) => other.parent === node);
  const depthOf = (node) => (node.parent ? 1 + depthOf(node.parent) : 0);
  const deepest = Math.max(1, ...nodes.map(depthOf));

  (function fan(node, from, to) {
    const [angle, reach] = [(from + to) / 2, 0.8 * (depthOf(node) / deepest) ** 0.7];
    node.home = [(width / 2) * (1 + reach * Math.sin(angle)), (height / 2) * (1 - reach * Math.cos(angle))];
    [node.x, node.y] = node.home;
    const share = (to - from) / leaves(node);
    for (const child of childrenOf(node)) fan(child, from, (from += share * leaves(child)));
  })(centre, 0, 2 * Math.PI);

  for (let round = 0; round < ROUNDS; round++) {
    const pull = 0.05 * Math.max(0, 1 - (2 * round) / ROUNDS);
    nodes.forEach((node, number) => nodes.slice(0, number).forEach((other) => separate(node, other)));
    for (const node of nodes) {
      const [x, y] = [node.x + (node.home[0] - node.x) * pull, node.y + (node.home[1] - node.y) * pull];
      node.x = between(node.width / 2 + MARGIN, x, width - node.width / 2 - MARGIN);
      node.y = between(node.size / 2 + MARGIN, y, height - node.height + node.size / 2 - MARGIN);
    }
  }
}

const between = (least, value, most) => Math.max(least, Math.min(most, value));
const middle = (node) => node.y + (node.height - node.size) / 2;

function separate(one, other) {
  const [dx, dy] = [one.x - other.x, middle(one) - middle(other)];
  const across = (one.width + other.width) / 2 + MARGIN - Math.abs(dx);
  const down = (one.height + other.height) / 2 + MARGIN - Math.abs(dy);
  if (across <= 0 || down <= 0) return;
  const push = Math.min(across, down) / 2 / (Math.hypot(dx, dy) || 1);
  [one.x, one.y] = [one.x + (dx || 1) * push, one.y + dy * push];
  [other.x, other.y] = [other.x - (dx || 1) * push, other.y - dy * push];
}
