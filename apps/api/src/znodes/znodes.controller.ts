import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Znode, ZnodeChild, ZnodeChildQuery, ZnodeQuery } from '@quorate/contract';
import { Allow } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { ZnodesService } from './znodes.service';

@Controller('znodes')
@Allow('znodes:read')
export class ZnodesController {
  constructor(private readonly znodes: ZnodesService) {}

  @Get()
  @ApiOperation({ summary: "Read a znode's data, Stat and ACL" })
  @ApiOkResponse({ standardSchema: Znode })
  get(@Query({ schema: ZnodeQuery }) query: ZnodeQuery): Promise<Znode> {
    return this.znodes.get(query.path);
  }

  @Get('children')
  @ApiOperation({ summary: "List a znode's children" })
  @AnswersPage(ZnodeChild)
  listChildren(@Query({ schema: ZnodeChildQuery }) query: ZnodeChildQuery): Promise<Page<ZnodeChild>> {
    return this.znodes.listChildren(query);
  }
}
