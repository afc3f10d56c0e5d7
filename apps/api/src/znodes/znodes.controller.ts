import { Body, Controller, Delete, Get, HttpCode, Post, Put, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import {
  AclChange,
  AclPreview,
  NewZnode,
  Znode,
  ZnodeAccess,
  ZnodeChild,
  ZnodeChildQuery,
  ZnodeDeletion,
  ZnodeEdit,
  ZnodeFindings,
  ZnodeQuery,
  ZnodeSearch,
} from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { ZnodeEditor } from './znode-editor';
import { ZnodesService } from './znodes.service';

@Controller('znodes')
@Allow('znodes:read')
export class ZnodesController {
  constructor(
    private readonly znodes: ZnodesService,
    private readonly editor: ZnodeEditor,
  ) {}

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

  @Get('search')
  @ApiOperation({ summary: 'Find znodes by name or path' })
  @ApiOkResponse({ standardSchema: ZnodeFindings })
  search(@Query({ schema: ZnodeSearch }) query: ZnodeSearch): Promise<ZnodeFindings> {
    return this.znodes.search(query);
  }

  @Get('world-writable')
  @ApiOperation({ summary: 'Report the znodes that anyone may change' })
  @ApiOkResponse({ standardSchema: ZnodeFindings })
  worldWritable(@Query({ schema: ZnodeQuery }) query: ZnodeQuery): Promise<ZnodeFindings> {
    return this.znodes.worldWritable(query.path);
  }

  @Get('access')
  @ApiOperation({ summary: 'Tell who can read or write a znode' })
  @ApiOkResponse({ standardSchema: ZnodeAccess })
  access(@Query({ schema: ZnodeQuery }) query: ZnodeQuery): Promise<ZnodeAccess> {
    return this.znodes.access(query.path);
  }

  @Post()
  @Allow('znodes:write')
  @ApiOperation({ summary: 'Create a znode' })
  @ApiCreatedResponse({ standardSchema: Znode })
  create(@CurrentCaller() caller: Caller, @Body({ schema: NewZnode }) body: NewZnode): Promise<Znode> {
    return this.editor.create(caller, body);
  }

  @Put()
  @Allow('znodes:write')
  @ApiOperation({ summary: 'Set the data of a znode; 409 if its version is another' })
  @ApiOkResponse({ standardSchema: Znode })
  edit(@CurrentCaller() caller: Caller, @Body({ schema: ZnodeEdit }) body: ZnodeEdit): Promise<Znode> {
    return this.editor.edit(caller, body);
  }

  @Delete()
  @Allow('znodes:write')
  @HttpCode(204)
  @ApiOperation({ summary: 'Delete a znode; 409 if its version is another' })
  remove(@CurrentCaller() caller: Caller, @Query({ schema: ZnodeDeletion }) query: ZnodeDeletion): Promise<void> {
    return this.editor.remove(caller, query);
  }

  @Post('acl/preview')
  @Allow('znodes:write')
  @HttpCode(200)
  @ApiOperation({ summary: 'Tell whom an ACL would shut out' })
  @ApiOkResponse({ standardSchema: AclPreview })
  previewAcl(@Body({ schema: AclChange }) body: AclChange): Promise<AclPreview> {
    return this.editor.previewAcl(body);
  }

  @Put('acl')
  @Allow('znodes:write')
  @ApiOperation({ summary: 'Set an ACL; 409 if its version is another, or it shuts the platform out' })
  @ApiOkResponse({ standardSchema: Znode })
  setAcl(@CurrentCaller() caller: Caller, @Body({ schema: AclChange }) body: AclChange): Promise<Znode> {
    return this.editor.setAcl(caller, body);
  }
}
