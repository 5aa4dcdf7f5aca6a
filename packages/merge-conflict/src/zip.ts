/** Pairs each input of a batch with its answer. */
export function zip<A, B>(inputs: readonly A[], answers: readonly B[]): [A, B][] {
  if (inputs.length !== answers.length) throw new Error('A batch lost some of its answers.');
  return inputs.map((input, index) => [input, answers[index] as B]);
}
