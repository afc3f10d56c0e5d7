/**
 * The HTTP API, as zod schemas. Paths are below {@link API_ROOT}; a list is a JSON array of records with an `id`.
 *
 * | Route                                      | Takes              | Answers                      |
 * | ------------------------------------------ | ------------------ | ---------------------------- |
 * | POST   /auth/login                         | Credentials        | Identity, and a cookie       |
 * | POST   /auth/logout                        |                    | 204                          |
 * | GET    /auth/me                            |                    | Identity                     |
 * | GET    /overview                           |                    | Overview                     |
 * | GET    /services                           | ServiceQuery       | Service[]                    |
 * | GET    /services/:name                     |                    | Service                      |
 * | GET    /services/:name/instances           | InstanceQuery      | Instance[]                   |
 * | GET    /instances                          | InstanceSearch     | InstanceMatch[]              |
 * | GET    /services/:name/instances/:id       |                    | Instance                     |
 * | POST   /services/:name/instances           | NewInstance        | 201 Instance; 409            |
 * | PUT    /services/:name/instances/:id       | InstanceFields     | Instance; 409                |
 * | DELETE /services/:name/instances/:id       |                    | 204; 409                     |
 * | PATCH  /services/:name/overrides/:id       | OverrideChange     | 204                          |
 * | GET    /services/:name/overrides           | OverrideQuery      | Override[]                   |
 * | GET    /services/:name/check               |                    | Check; 404                   |
 * | PUT    /services/:name/check               | CheckSettings      | Check                        |
 * | DELETE /services/:name/check               |                    | 204                          |
 * | GET    /services/:name/consumers           | ConsumerQuery      | Consumer[]                   |
 * | GET    /timeline                           | TimelineQuery      | TimelineEvent[]              |
 * | GET    /timeline/chart                     | ChartQuery         | Chart                        |
 * | GET    /prometheus/targets                 | TargetQuery        | TargetGroup[]; 503           |
 * | GET    /config                             | ConfigContextQuery | ConfigContext[]              |
 * | GET    /config/:context                    |                    | ConfigValues                 |
 * | POST   /config/:context/releases           | ReleaseRequest     | 201 Release; 409; 413        |
 * | GET    /config/:context/releases           | ReleaseQuery       | ReleaseSummary[]             |
 * | GET    /config/:context/releases/:revision |                    | Release                      |
 * | GET    /sessions                           | SessionQuery       | Session[]; 501               |
 * | GET    /ensemble                           |                    | Ensemble                     |
 * | GET    /znodes                             | ZnodeQuery         | Znode                        |
 * | GET    /znodes/children                    | ZnodeChildQuery    | ZnodeChild[]                 |
 * | GET    /audit                              | AuditQuery         | AuditRow[]                   |
 * | GET    /audit/:id                          |                    | AuditDetail                  |
 * | GET    /events                             |                    | server-sent LiveEvent stream |
 *
 * Every failure is a {@link Problem}.
 */
export * from './audit';
export * from './auth';
export * from './checks';
export * from './config';
export * from './ensemble';
export * from './events';
export * from './http';
export * from './instances';
export * from './overview';
export * from './problem';
export * from './prometheus';
export * from './services';
export * from './timeline';
export * from './znodes';
