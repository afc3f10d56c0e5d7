import { useEffect, useState } from 'react';

const TYPING_PAUSE_MS = 200;

/** The value, once it has stopped changing: for work that is too dear to do at each key. */
export function useSettled<Value>(value: Value): Value {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
