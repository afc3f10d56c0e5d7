import type {
  Exposure,
  IssuedCredential,
  IssuedToken,
  LoginMethods,
  NewCredential,
  NewToken,
  NewUser,
  PasswordChange,
  Rotation,
  User,
  UserChange,
} from '@quorate/contract';
import { apiUrl, get, patch, post, postRenewingLogin, remove, route } from './http';

export const accessApi = {
  getLoginMethods: () => get<LoginMethods>(apiUrl('/auth/methods')),
  changePassword: (change: PasswordChange) => postRenewingLogin(apiUrl('/auth/password'), change),
  addUser: (user: NewUser) => post<User>(apiUrl('/users'), user),
  changeUser: (username: string, change: UserChange) => patch<User>(apiUrl(route`/users/${username}`), change),
  deleteUser: (username: string) => remove(apiUrl(route`/users/${username}`)),
  createToken: (token: NewToken) => post<IssuedToken>(apiUrl('/tokens'), token),
  revokeToken: (id: string) => remove(apiUrl(route`/tokens/${id}`)),
  issueCredential: (credential: NewCredential) => post<IssuedCredential>(apiUrl('/credentials'), credential),
  rotateCredential: (id: string, rotation: Rotation) =>
    post<IssuedCredential>(apiUrl(route`/credentials/${id}/rotate`), rotation),
  retireOldPasswords: (id: string) => remove(apiUrl(route`/credentials/${id}/previous`)),
  revokeCredential: (id: string) => remove(apiUrl(route`/credentials/${id}`)),
  getExposure: () => get<Exposure>(apiUrl('/exposure')),
};
