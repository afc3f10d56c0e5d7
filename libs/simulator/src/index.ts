export { type Outcome, simulate } from './simulation';
