import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module';
import { CredentialStore } from './credential-store';
import { CredentialsController } from './credentials.controller';
import { CredentialsService } from './credentials.service';

@Module({
  imports: [AuditModule],
  controllers: [CredentialsController],
  providers: [CredentialsService, CredentialStore],
})
export class CredentialsModule {}
