import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AuditModule } from '../audit/audit.module';
import { Accounts } from './accounts';
import { AuthController } from './auth.controller';
import { AuthGuard } from './auth.guard';
import { AuthService } from './auth.service';
import { Cookies } from './cookies';
import { Logins } from './logins';
import { OidcService } from './oidc.service';

@Module({
  imports: [AuditModule],
  controllers: [AuthController],
  providers: [Accounts, AuthService, Cookies, Logins, OidcService, { provide: APP_GUARD, useClass: AuthGuard }],
  exports: [Accounts, AuthService],
})
export class AuthModule {}
