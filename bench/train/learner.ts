/** Logistic regression by Adagrad, one page a step, so that a token counts once a page however often it occurs. */
export class Learner {
  readonly weights: Float32Array;
  private readonly squares: Float32Array;
  private readonly gradients: Float32Array;
  private touched: number[] = [];

  constructor(
    rows: number,
    private readonly rate: number,
    smoothing: number,
  ) {
    this.weights = new Float32Array(rows);
    this.squares = new Float32Array(rows).fill(smoothing);
    this.gradients = new Float32Array(rows);
  }

  sum(rows: Int32Array, start: number, stop: number): number {
    let sum = 0;
    for (let at = start; at < stop; at++) sum += this.weights[rows[at]];
    return sum;
  }

  addGradient(rows: Int32Array, start: number, stop: number, gradient: number): void {
    if (gradient === 0) return;
    for (let at = start; at < stop; at++) {
      if (this.gradients[rows[at]] === 0) this.touched.push(rows[at]);
      this.gradients[rows[at]] += gradient;
    }
  }

  step(): void {
    for (const row of this.touched) {
      const gradient = this.gradients[row];
      this.squares[row] += gradient * gradient;
      this.weights[row] -= (this.rate * gradient) / Math.sqrt(this.squares[row]);
      this.gradients[row] = 0;
    }
    this.weights[0] = 0;
    this.touched = [];
  }
}

/** Learners whose weights add up to one model. */
export class SummedLearners {
  constructor(private readonly members: Learner[]) {}

  sum(rows: Int32Array, start: number, stop: number): number {
    let sum = 0;
    for (const member of this.members) sum += member.sum(rows, start, stop);
    return sum;
  }

  addGradient(rows: Int32Array, start: number, stop: number, gradient: number): void {
    for (const member of this.members) member.addGradient(rows, start, stop, gradient);
  }

  step(): void {
    for (const member of this.members) member.step();
  }
}
