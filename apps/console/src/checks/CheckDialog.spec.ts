import { CHECK_DEFAULTS, CheckSettings } from '@quorate/contract';
import { NEW_CHECK } from './CheckDialog';

test("a new check starts from the API's defaults", () => {
  expect(CheckSettings.parse(NEW_CHECK)).toMatchObject(CHECK_DEFAULTS);
});
