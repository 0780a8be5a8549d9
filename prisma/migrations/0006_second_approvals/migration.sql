-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "firstId" UUID;

-- CreateIndex
CREATE INDEX "Approval_firstId_idx" ON "Approval"("firstId");

-- CreateIndex
CREATE INDEX "TimelineName_projectId_caseId_idx" ON "TimelineName"("projectId", "caseId");

-- AddForeignKey
ALTER TABLE "Approval" ADD CONSTRAINT "Approval_firstId_fkey" FOREIGN KEY ("firstId") REFERENCES "Approval"("id") ON DELETE CASCADE ON UPDATE CASCADE;
