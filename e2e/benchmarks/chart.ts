import { readFileSync, writeFileSync } from 'node:fs';
import { init } from 'echarts';
import { z } from 'zod';

const Ratios = z
  .array(z.object({ load: z.string(), members: z.int().positive(), ratio: z.number().positive() }))
  .min(1);

/** The image has a background of its own, so it reads the same on a light page and on a dark one. */
const [PAPER, INK, RULE] = ['#ffffff', '#1f2328', '#e4e7eb'];
const BAR_COLORS = ['#8ab4e8', '#1f5fae', '#0b2d57'];

export function drawChart(ratiosFile: string, imageFile: string): void {
  const parsed = Ratios.safeParse(JSON.parse(readFileSync(ratiosFile, 'utf8')));
  if (!parsed.success) throw new Error(`${ratiosFile} is no list of ratios:\n${z.prettifyError(parsed.error)}`);
  const ratios = parsed.data;
  const loads = [...new Set(ratios.map(({ load }) => load))];
  const sizes = [...new Set(ratios.map(({ members }) => members))].sort((first, second) => first - second);
  const text = { color: INK, fontSize: 13 };

  const chart = init(null, null, { renderer: 'svg', ssr: true, width: 800, height: 110 + loads.length * 44 });
  chart.setOption({
    animation: false,
    backgroundColor: PAPER,
    color: BAR_COLORS,
    textStyle: { fontFamily: 'Helvetica, Arial, sans-serif' },
    title: { text: 'Times as fast as Apache ZooKeeper', left: 16, top: 14, textStyle: { ...text, fontSize: 17 } },
    legend: { right: 20, top: 16, itemGap: 24, textStyle: text },
    grid: { left: 215, right: 50, top: 72, bottom: 36 },
    xAxis: { axisLabel: { ...text, formatter: '{value}×' }, splitLine: { lineStyle: { color: RULE } } },
    yAxis: { type: 'category', data: loads, inverse: true, axisLabel: text },
    series: sizes.map((size, index) => ({
      type: 'bar',
      name: size === 1 ? '1 member' : `${size} members`,
      barGap: '10%',
      barCategoryGap: '25%',
      data: loads.map((name) => ratios.find(({ load, members }) => load === name && members === size)?.ratio),
      label: {
        ...text,
        show: true,
        position: 'right',
        backgroundColor: PAPER,
        formatter: ({ value }: { value: number }) => `${value.toFixed(value < 2 ? 2 : 1)}×`,
      },
      markLine: index === 0 && {
        symbol: 'none',
        z: 1,
        data: [{ xAxis: 1 }],
        lineStyle: { color: INK },
        label: { ...text, position: 'start', formatter: 'ZooKeeper' },
      },
    })),
  });
  writeFileSync(imageFile, `${chart.renderToSVGString()}\n`);
  chart.dispose();
  console.log(`Drew ${imageFile}`);
}
