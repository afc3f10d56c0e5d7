/** What every answer has in place of a secret value. Sent back as a secret key's value, it means "as it is". */
export const SECRET_MASK = '••••••••';
