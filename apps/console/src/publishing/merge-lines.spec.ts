import { hasMarks, mergeLines } from './merge-lines';

test('changes to different lines are both kept', () => {
  const merged = mergeLines('a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\nd\n');
  expect([merged, hasMarks(merged)]).toEqual(['A\nb\nC\nd\n', false]);
});

test('changes to the same line stand between marks', () => {
  const merged = mergeLines('a\nb', 'a\nmine', 'a\ntheirs');
  expect([merged, hasMarks(merged)]).toEqual(['a\n<<<<<<< yours\nmine\n=======\ntheirs\n>>>>>>> theirs', true]);
});
