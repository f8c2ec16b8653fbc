import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import type { Throughput } from '../../overview.js';
import { clock, rate } from '../format.js';
import { Panel } from '../panel.js';

/** By series; the first is the time. */
const COLOURS = ['muted', 'accent', 'failed'];
const MIN_SECONDS = 30;
/** The sink commits in batches, so single seconds are jagged. Each point is a weighted mean of the latest ones. */
const WEIGHTS = [1, 3, 5, 6, 5, 3, 1];

export function Chart({ throughput }: { throughput: Throughput }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const legend = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const chart = new uPlot(
      options((table) => legend.current?.append(table)),
      [[], [], []],
      element,
    );
    plot.current = chart;
    const resizes = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    resizes.observe(element);
    const theme = matchMedia('(prefers-color-scheme: dark)');
    theme.onchange = () => chart.redraw(false);
    return () => {
      theme.onchange = null;
      resizes.disconnect();
      chart.destroy();
    };
  }, []);

  useEffect(() => {
    const { from, pages, failed } = throughput;
    // With no failures there is no red line.
    const failures = smooth(failed).map((amount) => amount || null);
    plot.current?.setData([pages.map((_, index) => from / 1000 + index + 1), smooth(pages), failures]);
  }, [throughput]);

  return (
    <Panel title="Throughput" note={<div ref={legend} />}>
      <div class="chart" ref={frame} role="img" aria-label="Pages and failures a second, over the last ten minutes" />
    </Panel>
  );
}

function smooth(counts: number[]): number[] {
  return counts.map((_, index) => {
    const weights = WEIGHTS.slice(0, index + 1);
    const weighted = weights.reduce((sum, weight, back) => sum + weight * counts[index - back], 0);
    return weighted / weights.reduce((sum, weight) => sum + weight);
  });
}

/** Read at each draw, so that the chart follows the theme. */
function colour(name: string, alpha = ''): () => string {
  return () => getComputedStyle(document.body).getPropertyValue(`--${name}`) + alpha;
}

function options(mountLegend: (table: HTMLElement) => void): uPlot.Options {
  const axis = {
    stroke: colour('muted'),
    font: `11px ${getComputedStyle(document.body).fontFamily}`,
    ticks: { show: false },
  };
  const line = (label: string, name: string): uPlot.Series => ({
    label,
    stroke: colour(name),
    fill: colour(name, '22'),
    width: 2,
    points: { show: false },
    value: (chart, _value, series, hovered) => rate(chart.data[series][hovered ?? chart.data[0].length - 1] ?? 0),
  });
  return {
    width: 0,
    height: 0,
    padding: [10, 24, 0, 0],
    cursor: { y: false, drag: { x: false } },
    legend: {
      mount: (_chart, table) => mountLegend(table),
      markers: { stroke: (_chart, series) => `var(--${COLOURS[series]})` },
    },
    series: [{}, line('pages/s', COLOURS[1]), line('failed/s', COLOURS[2])],
    scales: {
      x: { range: (_chart, min, max) => [Math.min(min, max - MIN_SECONDS), max] },
      y: { range: (_chart, _min, max) => [0, Math.max(4, max * 1.15)] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 90,
        grid: { show: false },
        values: (_chart, times) => times.map((time) => clock(time * 1000)),
      },
      { ...axis, size: 44, space: 26, grid: { stroke: colour('line'), width: 1 } },
    ],
  };
}
