import { Controller, Get } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Abilities, Exposure, Overview } from '@quorate/contract';
import { Allow } from '../auth/access';
import { ApiProblem } from '../http/api-problem';
import { ENSEMBLE_DOWN, EnsembleLink } from '../platform/ensemble-link';
import { OverviewService } from './overview.service';

@Controller()
export class OverviewController {
  constructor(
    private readonly overview: OverviewService,
    private readonly link: EnsembleLink,
  ) {}

  @Get('overview')
  @Allow('ensemble:read')
  @ApiOperation({ summary: 'Tell what is unhealthy now, count services and contexts, and report gaps in the ACLs' })
  @ApiOkResponse({ standardSchema: Overview })
  get(): Promise<Overview> {
    return this.overview.get();
  }

  @Get('abilities')
  @Allow('services:read', 'handler')
  @ApiOperation({ summary: 'Tell whether a crashed instance turns suspect on this ensemble' })
  @ApiOkResponse({ standardSchema: Abilities })
  abilities(): Abilities {
    return this.overview.abilities();
  }

  @Get('exposure')
  @Allow('ensemble:read')
  @ApiOperation({ summary: 'List what the ZooKeeper port gives away' })
  @ApiOkResponse({ standardSchema: Exposure })
  exposure(): Promise<Exposure> {
    return this.overview.exposure();
  }

  @Get('healthz')
  @Allow('anyone')
  @ApiOperation({ summary: '200 while the process is alive' })
  alive(): { status: string } {
    return { status: 'alive' };
  }

  /** The database does not count: all but the audit log and the release history works without it. */
  @Get('readyz')
  @Allow('anyone')
  @ApiOperation({ summary: '200 while it is connected to the ensemble, and 503 otherwise' })
  ready(): { status: string } {
    if (!this.link.isConnected) throw new ApiProblem('unavailable', ENSEMBLE_DOWN);
    return { status: 'ready' };
  }
}
