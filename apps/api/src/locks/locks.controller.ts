import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { LockReport, ZnodeQuery } from '@quorate/contract';
import { Allow } from '../auth/access';
import { LocksService } from './locks.service';

@Controller('locks')
export class LocksController {
  constructor(private readonly locks: LocksService) {}

  @Get()
  @Allow('znodes:read')
  @ApiOperation({ summary: 'Find the locks and elections below a path, with who holds and who waits' })
  @ApiOkResponse({ standardSchema: LockReport })
  find(@Query({ schema: ZnodeQuery }) query: ZnodeQuery): Promise<LockReport> {
    return this.locks.find(query.path);
  }
}
