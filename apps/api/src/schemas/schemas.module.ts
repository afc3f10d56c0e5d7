import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module';
import { ConfigModule } from '../config/config.module';
import { SchemaChecker } from './schema-checker';
import { SchemasController } from './schemas.controller';
import { SchemasService } from './schemas.service';

@Module({
  imports: [AuditModule, ConfigModule],
  controllers: [SchemasController],
  providers: [SchemaChecker, SchemasService],
  exports: [SchemaChecker],
})
export class SchemasModule {}
