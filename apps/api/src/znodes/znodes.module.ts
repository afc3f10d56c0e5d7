import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module';
import { AclEntries } from './acl-entries';
import { TreeReader } from './tree-reader';
import { ZnodeEditor } from './znode-editor';
import { ZnodesController } from './znodes.controller';
import { ZnodesService } from './znodes.service';

@Module({
  imports: [AuditModule],
  controllers: [ZnodesController],
  providers: [AclEntries, TreeReader, ZnodeEditor, ZnodesService],
  exports: [TreeReader],
})
export class ZnodesModule {}
